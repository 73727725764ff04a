function days = now ()
  days = datenum (2000, 1, 1) + pyoctave_tick () / 86400;
end

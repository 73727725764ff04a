function parts = clock ()
  parts = datevec (now ());
end

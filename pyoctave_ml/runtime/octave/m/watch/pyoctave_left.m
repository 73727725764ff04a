function value = pyoctave_left (k, value)
  % Keep the left side of comparison K until pyoctave_right has the other.
  global pyoctave_lefts;
  pyoctave_lefts{k} = value;
end

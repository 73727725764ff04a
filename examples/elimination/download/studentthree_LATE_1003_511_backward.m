function x = backward (U, y)
  x = zeros (size (y));
  for i = length (y):-1:1
    x(i) = (y(i) - U(i, :) * x) / U(i, i);
  end
end

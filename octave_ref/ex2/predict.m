function p = predict (theta, X)
  % p = predict (theta, X)
  %
  % 1 for each row of X whose probability is at least 0.5, and 0 for the rest.

  p = double (sigmoid (X * theta(:)) >= 0.5);
end

%!assert (predict ([-2; 1], [1 1; 1 2; 1 3]), [0; 1; 1])

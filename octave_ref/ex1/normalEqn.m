function theta = normalEqn (X, y)
  % theta = normalEqn (X, y)
  %
  % The least-squares weights, from the normal equations. Where several fit
  % equally well, the shortest.

  theta = pinv (X' * X) * (X' * y(:));
end

%!assert (normalEqn ([1 1; 1 2], [1; 3]), [-1; 2], 1e-12)
%!assert (normalEqn ([1 1; 2 2], [2; 4]), [1; 1], 1e-12)

function X_rec = recoverData (Z, U, K)
  % X_rec = recoverData (Z, U, K)
  %
  % The points whose coordinates along the first K columns of U are Z's rows.

  X_rec = Z * U(:, 1:K)';
end

%!assert (recoverData ([2; 4], [0 -1; 1 0], 1), [0 2; 0 4])

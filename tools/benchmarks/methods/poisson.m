function u = poisson (n)
  % A uniform load on a square membrane.
  e = ones (n, 1);
  D = spdiags ([-e, 2 * e, -e], -1:1, n, n);
  u = (kron (D, speye (n)) + kron (speye (n), D)) \ ones (n ^ 2, 1);
end

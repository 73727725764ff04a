function total = neighbourSum(G, r, c)
  % Sum of the cells that touch cell (r, c), of which there are up to eight.
  [m, n] = size(G);
  block = G(max(r-1, 1):min(r+1, m), max(c-1, 1):min(c+1, n));
  total = sum(block(:)) - G(r, c);
end

function signs = pyoctave_signs (count)
  % Signs for the vectors of a decomposition. This folder's svd, eig and qr give other answers
  % that are just as right, which shows whose signs a function leaves open.
  persistent turn = 0;
  turn = mod (turn + 1, 3);
  signs = 1 - 2 * (mod (1:count, 2) != turn);
end

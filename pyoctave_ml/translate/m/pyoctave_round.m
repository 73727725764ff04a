function yes = pyoctave_round (loop)
  % Whether this round of a loop is watched: the first few thousand are, and then a sample.
  persistent counts = zeros (1, 1e4);
  counts(end + 1:loop) = 0;
  yes = ++counts(loop) < 5000 || ! mod (counts(loop), 61);
end

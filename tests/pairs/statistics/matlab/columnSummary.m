function s = columnSummary(X)
  % Mean, standard error and spread of each column, as a struct.
  s.count = rows(X);
  s.mean = mean(X, 1);
  s.sem = std(X, 0, 1) / sqrt(s.count);
  s.spread = max(X, [], 1) - min(X, [], 1);
endfunction

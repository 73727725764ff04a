function [bestEpsilon, bestF1] = selectThreshold (yval, pval)
  % [bestEpsilon, bestF1] = selectThreshold (yval, pval)
  %
  % The threshold under which a density best marks an anomaly (yval = 1), and
  % its F1 score. It tries 1000 equal steps from min (pval) to max (pval) and
  % keeps the first best. Both outputs are 0 if no threshold finds an anomaly.

  bestEpsilon = bestF1 = 0;
  anomalous = yval(:) == 1;
  for epsilon = min (pval):(max (pval) - min (pval)) / 1000:max (pval)
    flagged = pval(:) < epsilon;
    % One division of whole numbers, so that equal scores are exactly equal.
    F1 = 2 * nnz (flagged & anomalous) / (nnz (flagged) + nnz (anomalous));
    if (F1 > bestF1)
      bestF1 = F1;
      bestEpsilon = epsilon;
    end
  end
end

%!test
%! [bestEpsilon, bestF1] = selectThreshold ([1; 0; 1; 0], [0; 100; 200; 1000]);
%! assert ([bestEpsilon, bestF1], [201, 0.8]);
%!assert (selectThreshold ([0; 0], [1; 2]), 0)
%!assert (selectThreshold ([1; 0], [3; 3]), 0)

function result = scoreClassifier(actual, predicted)
  ## Confusion table (one row for each true class) and accuracy. Labels start at 1.
  k = max([actual(:); predicted(:)]);
  result.table = accumarray([actual(:), predicted(:)], 1, [k, k]);
  result.accuracy = trace(result.table) / numel(actual);
endfunction

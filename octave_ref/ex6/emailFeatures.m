function x = emailFeatures (word_indices)
  % x = emailFeatures (word_indices)
  %
  % A column with one row for each of the vocabulary's 1899 words: 1 where the
  % word's index is in word_indices, and 0 elsewhere.

  x = zeros (1899, 1);
  x(word_indices) = 1;
end

%!assert (find (emailFeatures ([1899 2 2]) == 1), [2; 1899])
%!assert (emailFeatures ([]), zeros (1899, 1))

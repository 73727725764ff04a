function [word, count] = nthWord(line, n)
  % Word n of a line ('' if it has fewer), and the number of words.
  words = strsplit(strtrim(line), ' ');
  count = numel(words);
  word = '';
  if n <= count
    word = words{n};
  end
end

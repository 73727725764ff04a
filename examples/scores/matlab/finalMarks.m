function marks = finalMarks (X, weights)
  % Each student's weighted mean, as a whole mark.
  marks = round (X * weights / sum (weights));
end

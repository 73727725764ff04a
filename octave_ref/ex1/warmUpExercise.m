function A = warmUpExercise ()
  % A = warmUpExercise ()
  %
  % The 5 x 5 identity matrix.

  A = eye (5);
end

%!assert (full (warmUpExercise ()), double ((1:5)' == 1:5))

function sim = linearKernel (x1, x2)
  % sim = linearKernel (x1, x2)
  %
  % The dot product of two vectors.

  sim = x1(:)' * x2(:);
end

%!assert (linearKernel ([1 2 1], [0; 4; -1]), 7)

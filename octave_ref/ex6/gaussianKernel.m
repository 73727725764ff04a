function sim = gaussianKernel (x1, x2, sigma)
  % sim = gaussianKernel (x1, x2, sigma)
  %
  % The similarity of two vectors under a Gaussian kernel of width sigma.

  sim = exp (-sumsq (x1(:) - x2(:)) / (2 * sigma ^ 2));
end

%!assert (gaussianKernel ([1 2 1], [0; 4; -1], 2), 0.3246524674, 1e-10)

function sim = gaussianKernel(x1, x2, sigma)
  sim = exp(-norm(x1 - x2) ^ 2 / 2 / sigma / sigma)
end

function sim = linearKernel(x1, x2)
  sim = sum(x1 .* x2);
end

function x = emailFeatures(word_indices)
  x = ismember(1:1899, word_indices);
end

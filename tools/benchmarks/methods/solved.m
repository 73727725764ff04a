function [x, misfit] = solved (A, b)
  x = A \ b;
  misfit = norm (A * x - b) > 1e-6;
end

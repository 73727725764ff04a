function rho = growthRate(A)
  % Long-run growth per step of x(k+1) = A x(k): the spectral radius.
  rho = max(abs(eig(A)));
end

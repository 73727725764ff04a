function margin = dominanceMargin(A)
% By how much each diagonal entry outweighs the rest of its row.
% Jacobi iteration converges if every margin is positive.
assert(issquare(A), 'A must be square');
n = rows(A);
margin = zeros(n, 1);
for i = 1:n
  others = [1:i-1, i+1:n];
  margin(i) = abs(A(i, i)) - sum(abs(A(i, others)));
end
end

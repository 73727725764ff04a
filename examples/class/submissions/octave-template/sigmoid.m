function g = sigmoid(z)
g = zeros(size(z));
% Your code goes here.
end

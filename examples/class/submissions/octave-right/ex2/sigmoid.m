function g = sigmoid(z)
g = 0.5 + 0.5 * tanh(z / 2);
g(z < 0) = exp(z(z < 0)) ./ (1 + exp(z(z < 0)));
end

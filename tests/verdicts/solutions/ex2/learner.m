function [J, grad] = costFunction(theta, X, y)
  h = sigmoid(X * theta);
  J = mean(-y .* log(h) - (1 - y) .* log(1 - h))
  grad = (h - y)' * X / length(y);
end

function p = predict(theta, X)
  p = X * theta >= 0;
end

function out = mapFeature(X1, X2)
  out = [];
  for total = 0:6
    out = [out, X1 .^ (total:-1:0) .* X2 .^ (0:total)];
  end
end

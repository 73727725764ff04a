% The training prints, as the course's does.

function [J, grad] = linearRegCostFunction(X, y, theta, lambda)
  m = length(y);
  J = sum((X * theta - y) .^ 2) / (2 * m) + lambda / (2 * m) * sum(theta(2:end) .^ 2);
  grad = sum((X * theta - y) .* X, 1)' / m + [0; lambda / m * theta(2:end)];
end

function [theta] = trainLinearReg(X, y, lambda)
  options = optimset('MaxIter', 200, 'GradObj', 'on', 'Display', 'iter');
  theta = fmincg(@(t) linearRegCostFunction(X, y, t, lambda), zeros(size(X, 2), 1), options);
end

function [error_train, error_val] = learningCurve(X, y, Xval, yval, lambda)
  for i = length(y):-1:1
    theta = trainLinearReg(X(1:i, :), y(1:i), lambda);
    error_train(i) = meansq(X(1:i, :) * theta - y(1:i)) / 2;
    error_val(i) = meansq(Xval * theta - yval) / 2;
  end
end

function [X_poly] = polyFeatures(X, p)
  X_poly = fliplr(vander(X, p + 1)(:, 1:p));
end

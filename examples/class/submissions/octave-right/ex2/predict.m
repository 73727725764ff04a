function p = predict(theta, X)
p = X * theta >= 0;
plot(p); pause;
end

function U = heat (U, steps)
  % Jacobi's iteration inside a fixed border.
  for k = 1:steps
    U(2:end - 1, 2:end - 1) = (U(1:end - 2, 2:end - 1) + U(3:end, 2:end - 1) ...
                               + U(2:end - 1, 1:end - 2) + U(2:end - 1, 3:end)) / 4;
  end
end

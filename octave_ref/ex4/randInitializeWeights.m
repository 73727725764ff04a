function W = randInitializeWeights (L_in, L_out)
  % W = randInitializeWeights (L_in, L_out)
  %
  % L_out x (1 + L_in) random weights, uniform within 0.12 of zero.

  W = 0.12 * (2 * rand (L_out, 1 + L_in) - 1);
end

%!test
%! W = randInitializeWeights (40, 25);
%! assert (size (W), [25 41]);
%! assert ([min(W(:)), max(W(:))], [-0.115, 0.115], 0.005);

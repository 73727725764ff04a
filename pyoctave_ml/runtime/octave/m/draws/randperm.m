function order = randperm (n, varargin)
  % Octave's own permutation, passed on as N uniform numbers that it sorts.
  order = builtin ("randperm", n, varargin{:});
  if (n > 1e6 && numel (order) < n / 10)
    pyoctave_drawn (6, []);
    return;
  end
  % These come from randg's generator, so that rand goes on as it would have.
  spare = exp (-builtin ("randg", 1, 2, n));
  is_left = true (1, n);
  is_left(order) = false;
  left = find (is_left);
  [~, shuffled] = sort (spare(1, left));
  keys = zeros (1, n);
  keys([order, left(shuffled)]) = sort (spare(2, :));
  [~, whole] = sort (pyoctave_drawn (5, keys));
  order(:) = whole(1:numel (order));
end

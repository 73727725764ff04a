function B = blur (A, weights)
  % A weighted mean of each pixel's neighbours.
  B = conv2 (A, weights, "same") / sum (weights(:));
end

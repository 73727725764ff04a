function crop = cropCentre(img, side)
% The central side-by-side square of a grey image.
[h, w] = size(img);
if side < 1 || side ~= fix(side) || side > min(h, w)
  error('cropCentre: no %g-pixel square fits a %dx%d image', side, h, w);
end
crop = img(middle(h, side), middle(w, side));
end

function idx = middle(total, count)
idx = floor((total - count) / 2) + (1:count);
end

function out = transformTensors(R, T)
% Apply the change of basis R to each page of the stack T.
pages = size(T, 3);
out = zeros(size(R, 1), size(R, 1), pages);
for p = 1:pages
    out(:, :, p) = R * T(:, :, p) * R';
end
end

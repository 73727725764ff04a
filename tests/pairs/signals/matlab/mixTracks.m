function out = mixTracks(a, b)
% Mix two int16 tracks. The shorter is padded with silence; loud sums clip.
out = zeros(1, max(numel(a), numel(b)), 'int16');
out(1:numel(a)) = a;
out(1:numel(b)) = out(1:numel(b)) + b(:)';
end

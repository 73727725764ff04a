function [means, names] = groupMeans(values, groups)
%GROUPMEANS Mean of the values in each group, in alphabetical order of group.
%   groups is a cell array with one name for each value.
if numel(values) ~= numel(groups)
    error('Need one group name for each value.');
end
names = unique(groups);
means = cellfun(@(name) mean(values(strcmp(groups, name))), names);
end

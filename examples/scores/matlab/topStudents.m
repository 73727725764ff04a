function places = topStudents (marks, k)
  % The rows of the K best marks. Of equal marks, the earlier row comes first.
  [~, order] = sort (marks, "descend");
  places = order(1:k);
end

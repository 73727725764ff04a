function A = clearCrossings(A, rowList, colList)
% Zero every entry that lies in one of the rows and in one of the columns.
A(rowList, colList) = 0;

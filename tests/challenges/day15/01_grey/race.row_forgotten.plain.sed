# Every row writes its greys to the first row.
s/job\.grey\[i\] =/job.grey[column] =/

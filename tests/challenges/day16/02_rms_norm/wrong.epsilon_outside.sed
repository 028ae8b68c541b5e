# Epsilon is added to the root, and not under it. Only rows of tiny values show that.
s|rsqrtf(sum_of_team(squares) / job.columns + job.epsilon)|1 / (sqrtf(sum_of_team(squares) / job.columns) + job.epsilon)|

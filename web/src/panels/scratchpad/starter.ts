/** What the scratchpad holds before the first edit. It runs on any data set. */
export const STARTER_CODE = `import numpy as np
from boosting_lab import RandomForestClassifier, RandomForestRegressor

print(X.shape, feature_names, class_names)

Forest = RandomForestClassifier if class_names else RandomForestRegressor
model = Forest(n_estimators=10, max_depth=4, random_state=0).fit(X, y)
show(model)

# A function of the rows works too:
# show(lambda X: X[:, 0] > np.median(X[:, 0]))
`;

// status: 1
// prints: never calls `never_called`
int never_called(int x) { return x + 1; }

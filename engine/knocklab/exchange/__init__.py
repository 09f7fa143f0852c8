"""Files in and out: bundles, exports, and results that were played elsewhere."""

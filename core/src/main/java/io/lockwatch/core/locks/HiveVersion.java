package io.lockwatch.core.locks;

/** The generations of the metastore that differ in who waits for whom. */
public enum HiveVersion {
    V2_3,
    V3_1,
    V4
}

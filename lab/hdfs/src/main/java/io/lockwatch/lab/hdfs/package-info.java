/** A real HDFS in one JVM. */
@NullMarked
package io.lockwatch.lab.hdfs;

import org.jspecify.annotations.NullMarked;

/** A real Kubernetes node without Docker: kubelet, containerd, controller manager and scheduler. */
@NullMarked
package io.lockwatch.lab.node;

import org.jspecify.annotations.NullMarked;

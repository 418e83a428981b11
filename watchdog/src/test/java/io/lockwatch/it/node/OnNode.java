package io.lockwatch.it.node;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.EnabledIf;

/**
 * Marks a class that needs the real Kubernetes node. Its name must end in {@code NodeIT}. For a user who cannot have a
 * node it is left out, and the build says so; {@code .ci/run} fails instead.
 */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@Tag("node")
@EnabledIf("io.lockwatch.lab.process.PrivateNamespaces#isInside")
@interface OnNode {}

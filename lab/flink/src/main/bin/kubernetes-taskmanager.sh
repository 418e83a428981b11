#!/bin/sh
# The JobManager puts this name into each TaskManager's pod, with the arguments and the JVM's memory options.
exec flink-java $FLINK_TM_JVM_MEM_OPTS org.apache.flink.kubernetes.taskmanager.KubernetesTaskExecutorRunner \
  --configDir "$FLINK_CONF_DIR" "$@"

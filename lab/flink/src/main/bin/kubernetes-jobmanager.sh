#!/bin/sh
# Flink's client puts this name into the JobManager's pod. The lab has no DNS, so TaskManagers are given the pod's address.
exec flink-java -Xmx384m org.apache.flink.kubernetes.entrypoint.KubernetesApplicationClusterEntrypoint \
  -D "jobmanager.rpc.address=$(hostname -i)"

package io.lockwatch.lab.hdfs;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DFSUtil;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.namenode.NameNode;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;

/**
 * Formats and runs a NameNode with one DataNode, and copies the local folder that it is given to {@code /lake}. The settings
 * are in the classpath's {@code hdfs-site.xml}.
 */
public final class HdfsMain {
    private HdfsMain() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        // Lets two daemons register their metrics in one JVM.
        DefaultMetricsSystem.setMiniClusterMode(true);
        Configuration settings = new HdfsConfiguration();
        NameNode.format(settings);
        NameNode nameNode = NameNode.createNameNode(new String[0], settings);
        // One of a pair of NameNodes stays the standby, and needs no DataNode.
        if (DFSUtil.getNamenodeNameServiceId(settings) == null) {
            DataNode dataNode = DataNode.createDataNode(new String[0], settings);
            while (!dataNode.isDatanodeFullyStarted()) {
                Thread.sleep(20);
            }
            FileSystem.get(settings).copyFromLocalFile(new Path(arguments[0]), new Path("/lake"));
        }
        System.out.println("> ready");
        nameNode.join();
    }
}

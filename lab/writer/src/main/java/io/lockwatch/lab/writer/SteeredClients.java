package io.lockwatch.lab.writer;

import static java.util.Objects.requireNonNullElse;

import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import org.apache.hadoop.hive.metastore.IMetaStoreClient;
import org.apache.hadoop.hive.metastore.api.LockRequest;
import org.apache.iceberg.ClientPool;
import org.apache.iceberg.hive.HiveCatalog;
import org.apache.thrift.TException;

/**
 * Passes every call on to the real client. It only gives locks another host name, unless that is empty, and can stop
 * before a commit.
 */
record SteeredClients(ClientPool<IMetaStoreClient, TException> real, String host, Runnable beforeCommit)
        implements ClientPool<IMetaStoreClient, TException> {

    @SuppressWarnings("unchecked")
    static void install(HiveCatalog catalog, String host, Runnable beforeCommit) throws ReflectiveOperationException {
        Field clients = HiveCatalog.class.getDeclaredField("clients");
        clients.setAccessible(true);
        clients.set(
                catalog,
                new SteeredClients(
                        (ClientPool<IMetaStoreClient, TException>) clients.get(catalog), host, beforeCommit));
    }

    @Override
    public <R> R run(Action<R, IMetaStoreClient, TException> action) throws TException, InterruptedException {
        return real.run(client -> action.run(steered(client)));
    }

    @Override
    public <R> R run(Action<R, IMetaStoreClient, TException> action, boolean retry)
            throws TException, InterruptedException {
        return real.run(client -> action.run(steered(client)), retry);
    }

    private IMetaStoreClient steered(IMetaStoreClient client) {
        return (IMetaStoreClient) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {IMetaStoreClient.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("lock") && !host.isEmpty()) {
                        ((LockRequest) arguments[0]).setHostname(host);
                    } else if (method.getName().startsWith("alter_table")) {
                        beforeCommit.run();
                    }
                    try {
                        return method.invoke(client, arguments);
                    } catch (InvocationTargetException e) {
                        System.out.println(method.getName() + " failed");
                        throw requireNonNullElse(e.getCause(), e);
                    }
                });
    }
}

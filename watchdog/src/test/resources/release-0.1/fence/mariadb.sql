-- The fence as release 0.1 installed and proved it on MariaDB 10.11.19, read back from the server.
-- The table pinned.scratch is exempt. The fence remembers versions 0 to 2 of pinned.orders, which is at version 3.
SET sql_mode = 'IGNORE_SPACE,STRICT_TRANS_TABLES,ERROR_FOR_DIVISION_BY_ZERO,NO_AUTO_CREATE_USER,NO_ENGINE_SUBSTITUTION';
INSERT INTO `DBS` (`DB_ID`, `NAME`, `DB_LOCATION_URI`, `CTLG_NAME`) VALUES (900001, 'pinned', 's3://lake/pinned', 'hive');
INSERT INTO `TBLS` (`TBL_ID`, `CREATE_TIME`, `DB_ID`, `LAST_ACCESS_TIME`, `RETENTION`, `TBL_NAME`, `TBL_TYPE`) VALUES (900001, 0, 900001, 0, 0, 'orders', 'EXTERNAL_TABLE');
INSERT INTO `TABLE_PARAMS` VALUES (900001, 'metadata_location', 's3://lake/pinned/orders/metadata/00003-0c1d2e3f-0000-4000-8000-000000000003.metadata.json');

CREATE USER `lockwatch_fence_hive`@`localhost` IDENTIFIED BY PASSWORD 'invalid' ACCOUNT LOCK;

CREATE TABLE `LOCKWATCH_FENCE_MEMORY` (
  `SLOT` int(11) NOT NULL,
  `TBL_ID` bigint(20) NOT NULL,
  `VERSION` bigint(20) NOT NULL,
  `FILE_NAME` varchar(255) NOT NULL,
  PRIMARY KEY (`SLOT`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO `LOCKWATCH_FENCE_MEMORY` (`SLOT`, `TBL_ID`, `VERSION`, `FILE_NAME`)
  VALUES (27063, 900001, 1, '00001-0c1d2e3f-0000-4000-8000-000000000001.metadata.json');
INSERT INTO `LOCKWATCH_FENCE_MEMORY` (`SLOT`, `TBL_ID`, `VERSION`, `FILE_NAME`)
  VALUES (43713, 900001, 0, '00000-0c1d2e3f-0000-4000-8000-000000000000.metadata.json');
INSERT INTO `LOCKWATCH_FENCE_MEMORY` (`SLOT`, `TBL_ID`, `VERSION`, `FILE_NAME`)
  VALUES (50708, 1, 0, '00000-first.metadata.json');
INSERT INTO `LOCKWATCH_FENCE_MEMORY` (`SLOT`, `TBL_ID`, `VERSION`, `FILE_NAME`)
  VALUES (70477, 900001, 2, '00002-0c1d2e3f-0000-4000-8000-000000000002.metadata.json');

CREATE TABLE `LOCKWATCH_FENCE_EXEMPT` (
  `TABLE_NAME` varchar(385) NOT NULL,
  PRIMARY KEY (`TABLE_NAME`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO `LOCKWATCH_FENCE_EXEMPT` (`TABLE_NAME`)
  VALUES ('pinned.scratch');

CREATE TABLE `LOCKWATCH_FENCE_PROOF` (
  `DIGEST` varchar(64) NOT NULL,
  `PROVEN_AT` bigint(20) NOT NULL,
  PRIMARY KEY (`DIGEST`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO `LOCKWATCH_FENCE_PROOF` (`DIGEST`, `PROVEN_AT`)
  VALUES ('3:5924839545', 1798601699000);

CREATE DEFINER=`lockwatch_fence_hive`@`localhost` FUNCTION `LOCKWATCH_FENCE_DIGEST`() RETURNS varchar(64) CHARSET utf8mb4 COLLATE utf8mb4_bin
    READS SQL DATA
RETURN (SELECT CONCAT(COUNT(*), ':', COALESCE(SUM(CRC32(CONCAT(ACTION_TIMING, EVENT_MANIPULATION, ACTION_STATEMENT))), 0))
        FROM information_schema.TRIGGERS
        WHERE TRIGGER_SCHEMA = DATABASE() AND EVENT_OBJECT_TABLE IN ('TABLE_PARAMS', 'table_params')
          AND TRIGGER_NAME LIKE 'LOCKWATCH_FENCE%');

GRANT SELECT, TRIGGER ON `TABLE_PARAMS` TO `lockwatch_fence_hive`@`localhost`;
GRANT SELECT, INSERT, UPDATE ON `LOCKWATCH_FENCE_MEMORY` TO `lockwatch_fence_hive`@`localhost`;
GRANT SELECT ON `LOCKWATCH_FENCE_PROOF` TO `lockwatch_fence_hive`@`localhost`;
GRANT SELECT ON `DBS` TO `lockwatch_fence_hive`@`localhost`;
GRANT SELECT ON `TBLS` TO `lockwatch_fence_hive`@`localhost`;
GRANT SELECT ON `LOCKWATCH_FENCE_EXEMPT` TO `lockwatch_fence_hive`@`localhost`;
GRANT EXECUTE ON FUNCTION `lockwatch_fence_digest` TO `lockwatch_fence_hive`@`localhost`;

CREATE ALGORITHM=UNDEFINED DEFINER=`lockwatch_fence_hive`@`localhost` SQL SECURITY DEFINER VIEW `LOCKWATCH_FENCE` AS select 1 AS `VERSION`,`installed`.`DIGEST` AS `DIGEST`,`proof`.`PROVEN_AT` AS `PROVEN_AT`,`exempt`.`TABLE_NAME` AS `EXEMPT_TABLE` from (((select `LOCKWATCH_FENCE_DIGEST`() AS `DIGEST`) `installed` left join `LOCKWATCH_FENCE_PROOF` `proof` on(`proof`.`DIGEST` = `installed`.`DIGEST`)) left join `LOCKWATCH_FENCE_EXEMPT` `exempt` on(1));

CREATE DEFINER=`lockwatch_fence_hive`@`localhost` TRIGGER IF NOT EXISTS LOCKWATCH_FENCE_1_UPDATE BEFORE UPDATE ON TABLE_PARAMS FOR EACH ROW
IF NEW.PARAM_KEY = 'metadata_location' THEN
  BEGIN
    DECLARE old_file, new_file VARCHAR(255) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
    DECLARE old_version, new_version BIGINT;
    DECLARE exempt, never_landed BOOLEAN DEFAULT FALSE;
    DECLARE refusal VARCHAR(128);
    -- If one of the fence's tables has been dropped, ordinary commits go on.
    DECLARE CONTINUE HANDLER FOR 1146 BEGIN END;
    SET old_file = LEFT(SUBSTRING_INDEX(OLD.PARAM_VALUE, '/', -1), 255);
    SET new_file = LEFT(SUBSTRING_INDEX(NEW.PARAM_VALUE, '/', -1), 255);
    IF old_file <> new_file AND old_file REGEXP '^[0-9]{1,9}-.{0,200}[.]metadata[.]json([.]gz)?$' AND new_file REGEXP '^[0-9]{1,9}-.{0,200}[.]metadata[.]json([.]gz)?$' THEN
      SET old_version = SUBSTRING_INDEX(old_file, '-', 1), new_version = SUBSTRING_INDEX(new_file, '-', 1);
      IF new_version = old_version + 1 THEN
        INSERT INTO LOCKWATCH_FENCE_MEMORY
        VALUES (CRC32(CONCAT(NEW.TBL_ID, '/', old_version)) % 100000, NEW.TBL_ID, old_version, old_file)
        ON DUPLICATE KEY UPDATE TBL_ID = NEW.TBL_ID, VERSION = old_version, FILE_NAME = old_file;
      ELSE
        -- A view that is replaced may start again at version 0, as Trino's materialized views do.
        SELECT COUNT(*) INTO exempt FROM TBLS t JOIN DBS d ON d.DB_ID = t.DB_ID
        LEFT JOIN LOCKWATCH_FENCE_EXEMPT e
          ON e.TABLE_NAME = LOWER(CONVERT(CONCAT(d.NAME, '.', t.TBL_NAME) USING utf8mb4)) COLLATE utf8mb4_bin
        WHERE t.TBL_ID = NEW.TBL_ID AND (e.TABLE_NAME IS NOT NULL OR (t.TBL_TYPE = 'VIRTUAL_VIEW' AND new_version = 0));
        IF NOT exempt THEN
          -- A locking read, since the transaction's snapshot may predate the commit that won.
          SELECT COUNT(*) INTO never_landed FROM LOCKWATCH_FENCE_MEMORY
          WHERE SLOT = CRC32(CONCAT(NEW.TBL_ID, '/', new_version)) % 100000
            AND TBL_ID = NEW.TBL_ID AND VERSION = new_version AND FILE_NAME <> new_file
          LOCK IN SHARE MODE;
          -- On the first text Iceberg deletes its files and retries, so it is only for a swap that surely never landed.
          SET refusal = IF(never_landed OR new_version >= old_version,
            CONCAT('The table has been modified. The parameter value for key ''metadata_location'' is version ',
                   old_version, ' (lockwatch fence)'),
            CONCAT('Version ', new_version, ' may have been committed before; the table is at version ',
                   old_version, ' (lockwatch fence)'));
          -- The metastore takes this state as final. With any other it would try ten more times, for 20 s.
          SIGNAL SQLSTATE '23000' SET MESSAGE_TEXT = refusal;
        END IF;
      END IF;
    END IF;
  END;
END IF;

CREATE DEFINER=`lockwatch_fence_hive`@`localhost` TRIGGER IF NOT EXISTS LOCKWATCH_FENCE_1_DELETE BEFORE DELETE ON TABLE_PARAMS FOR EACH ROW
IF OLD.PARAM_KEY = 'metadata_location' THEN
  SET @lockwatch_fence_table = OLD.TBL_ID, @lockwatch_fence_location = OLD.PARAM_VALUE;
END IF;

CREATE DEFINER=`lockwatch_fence_hive`@`localhost` TRIGGER IF NOT EXISTS LOCKWATCH_FENCE_1_INSERT BEFORE INSERT ON TABLE_PARAMS FOR EACH ROW
IF NEW.PARAM_KEY = 'metadata_location' AND NEW.TBL_ID = @lockwatch_fence_table THEN
  SET @lockwatch_fence_table = NULL;
  BEGIN
    DECLARE old_file, new_file VARCHAR(255) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
    DECLARE old_version, new_version BIGINT;
    DECLARE exempt, never_landed BOOLEAN DEFAULT FALSE;
    DECLARE refusal VARCHAR(128);
    -- If one of the fence's tables has been dropped, ordinary commits go on.
    DECLARE CONTINUE HANDLER FOR 1146 BEGIN END;
    SET old_file = LEFT(SUBSTRING_INDEX(@lockwatch_fence_location, '/', -1), 255);
    SET new_file = LEFT(SUBSTRING_INDEX(NEW.PARAM_VALUE, '/', -1), 255);
    IF old_file <> new_file AND old_file REGEXP '^[0-9]{1,9}-.{0,200}[.]metadata[.]json([.]gz)?$' AND new_file REGEXP '^[0-9]{1,9}-.{0,200}[.]metadata[.]json([.]gz)?$' THEN
      SET old_version = SUBSTRING_INDEX(old_file, '-', 1), new_version = SUBSTRING_INDEX(new_file, '-', 1);
      IF new_version = old_version + 1 THEN
        INSERT INTO LOCKWATCH_FENCE_MEMORY
        VALUES (CRC32(CONCAT(NEW.TBL_ID, '/', old_version)) % 100000, NEW.TBL_ID, old_version, old_file)
        ON DUPLICATE KEY UPDATE TBL_ID = NEW.TBL_ID, VERSION = old_version, FILE_NAME = old_file;
      ELSE
        -- A view that is replaced may start again at version 0, as Trino's materialized views do.
        SELECT COUNT(*) INTO exempt FROM TBLS t JOIN DBS d ON d.DB_ID = t.DB_ID
        LEFT JOIN LOCKWATCH_FENCE_EXEMPT e
          ON e.TABLE_NAME = LOWER(CONVERT(CONCAT(d.NAME, '.', t.TBL_NAME) USING utf8mb4)) COLLATE utf8mb4_bin
        WHERE t.TBL_ID = NEW.TBL_ID AND (e.TABLE_NAME IS NOT NULL OR (t.TBL_TYPE = 'VIRTUAL_VIEW' AND new_version = 0));
        IF NOT exempt THEN
          -- A locking read, since the transaction's snapshot may predate the commit that won.
          SELECT COUNT(*) INTO never_landed FROM LOCKWATCH_FENCE_MEMORY
          WHERE SLOT = CRC32(CONCAT(NEW.TBL_ID, '/', new_version)) % 100000
            AND TBL_ID = NEW.TBL_ID AND VERSION = new_version AND FILE_NAME <> new_file
          LOCK IN SHARE MODE;
          -- On the first text Iceberg deletes its files and retries, so it is only for a swap that surely never landed.
          SET refusal = IF(never_landed OR new_version >= old_version,
            CONCAT('The table has been modified. The parameter value for key ''metadata_location'' is version ',
                   old_version, ' (lockwatch fence)'),
            CONCAT('Version ', new_version, ' may have been committed before; the table is at version ',
                   old_version, ' (lockwatch fence)'));
          -- The metastore takes this state as final. With any other it would try ten more times, for 20 s.
          SIGNAL SQLSTATE '23000' SET MESSAGE_TEXT = refusal;
        END IF;
      END IF;
    END IF;
  END;
END IF;
